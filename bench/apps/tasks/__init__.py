"""What a user does in each application. Every action is labelled before it runs."""
