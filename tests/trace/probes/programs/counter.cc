#include <assay_probe.h>
#include <pthread.h>

#include <cstdio>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int count;

static void* add(void* name) {
  assay_name_thread(static_cast<const char*>(name));
  int seen = __atomic_load_n(&count, __ATOMIC_SEQ_CST);
  pthread_mutex_lock(&lock);
  __atomic_store_n(&count, seen + 1, __ATOMIC_SEQ_CST);
  pthread_mutex_unlock(&lock);
  return nullptr;
}

int main() {
  char names[2][2] = {"a", "b"};
  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) pthread_create(&threads[i], nullptr, add, names[i]);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
  std::printf("%d\n", count);
}
