"""Failures that are meant for the user. Each carries the exit status of the command line."""


class SitegenError(Exception):
    """The job could not be done. The message gives the place, the cause and the next step."""

    exit_status = 1


class UsageError(SitegenError):
    """The call or the configuration is wrong."""

    exit_status = 2


class NothingFoundError(SitegenError):
    """The input holds neither a result nor a failed run."""


class InterruptedRunError(SitegenError):
    """A signal stopped `sitegen run`."""

    def __init__(self, signal: int) -> None:
        super().__init__("stopped. Every job that had ended is saved. Run the same command to do the rest.")
        self.exit_status = 128 + signal
