import os
import random
import threading

from account import Account

account = Account()
choices = random.Random(os.environ["ASSAY_SEED"])
for _ in range(12):
    work = choices.choice([account.deposit, account.withdraw])
    thread = threading.Thread(target=work, name=choices.choice(["t1", "t2"]))
    thread.start()
    thread.join()
