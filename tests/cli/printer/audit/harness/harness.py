import os
import random

from printer import Printer

printer = Printer()
choices = random.Random(os.environ["ASSAY_SEED"])
for _ in range(20):
    moves = [printer.submit, printer.finish, printer.abort] if printer.busy else [printer.submit]
    choices.choice(moves)()
