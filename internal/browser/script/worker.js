// A worker has no hook, so the host goes by when its messages come.
holdMessages(takeBinding(), () => {});
