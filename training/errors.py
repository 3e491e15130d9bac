"""What mining and training refuse. Each message names the cause, for the command line to show as it is."""


class TrainingError(Exception):
    """The data, settings or checkpoint cannot be trained on."""


class DumpError(TrainingError):
    """A dump is missing, damaged or not a Stack Exchange dump, or this machine lacks the room to mine it."""


class OutOfTime(Exception):
    """The time limit ended training. The checkpoint is saved."""
