#define _GNU_SOURCE
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

struct node {
  int id;
  unsigned ready : 1;
  struct node* next;
};
enum colour { red, green };
static atomic_int top;

static void touch(int* count) { ++*count; }

static struct node* find(struct node* list, int id) {
  for (; list; list = list->next)
    if (list->id == id) return list;
  return 0;
}

static int twice(int n) { return n * 2; }

int walk(void) {
  struct node tail = {2, 1, NULL}, head = {1, 0, &tail};
  int slots[] = {4, 5, 6}, count = 0, seen = 7;
  const char* text = "count = 1; \" /* ";
  // clang-format off
  if (!text) count = 1; else count = 2;
  // clang-format on
  switch (count) {
    case 1:
      count = 10;
      break;
    case 2:
      count = 20;
  }
  int sum = count + 1;
  while (!atomic_compare_exchange_strong(&top, &seen, 3)) continue;
  if (tail.ready) touch(&count);
  find(&head, 2);
  find(&head, 9);
  errno = EDOM;
  if (sum) goto done;
  sum = slots[0];
done:
  printf("%d %d %d %d %s\n", twice(sum), count, errno == EDOM, __LINE__, strchrnul("ab", 'b'));
  return green;
}
