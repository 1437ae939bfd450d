"""Real applications on loopback: installing, starting, seeding and reading them. Nothing here knows of the guard."""
