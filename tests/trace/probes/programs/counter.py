import threading

lock = threading.Lock()
count = 0


def add():
    global count
    seen = count
    with lock:
        count = seen + 1


threads = [threading.Thread(target=add, name=name) for name in "ab"]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(count)
