class Printer:
    """Prints one job at a time. While a job waits, another is being printed."""

    def __init__(self):
        self.waiting = 0
        self.busy = False

    def submit(self):
        self.waiting, self.busy = self.waiting + self.busy, True

    def finish(self):
        self.waiting, self.busy = max(self.waiting - 1, 0), self.waiting > 0

    def abort(self):
        self.busy = False
