/* Part of assay_probe.h: jitter, and the pauses that force a schedule. */
#ifndef ASSAY_PAUSES_H
#define ASSAY_PAUSES_H

ASSAY_SHARED void assay_jitter(void) {
  if (!assay_enter()) return;
  if (assay_process.jitter) {
    if (!assay_self.random)
      assay_self.random = ((unsigned long long)assay_seed() * 1009 + (unsigned)assay_self.number) *
                          0x9e3779b97f4a7c15ULL;
    assay_self.random = assay_self.random * 6364136223846793005ULL + 1442695040888963407ULL;
    unsigned draw = (unsigned)(assay_self.random >> 40);
    if (draw % 4 == 0) assay_c_sched_yield();
    if (draw % 4 == 1) assay_c_usleep(draw / 4 % 100);
  }
  assay_leave();
}

/* A line of the pause log, with the number of the current turn if `numbered`. */
ASSAY_SHARED void assay_report(const char* what, int numbered) {
  assay_text line = {0, 0, 0};
  assay_append(&line, what);
  if (numbered) assay_append_number(&line, " ", assay_process.done);
  assay_write_line(assay_process.pause_log, &line);
}

ASSAY_SHARED int assay_lists(const char* actions, const char* action) {
  for (assay_size length; *actions; actions += length + (actions[length] == ' ')) {
    length = __builtin_strcspn(actions, " ");
    if (!__builtin_strncmp(actions, action, length) && !action[length]) return 1;
  }
  return 0;
}

/* These two need `turns_lock`. A thread with no turn left gets the number after the last. */
ASSAY_SHARED int assay_claim(const char* actions) {
  for (assay_turn* turn = assay_process.turns; turn; turn = turn->next) {
    if (turn->claimed || !assay_lists(actions, turn->action)) continue;
    if (*turn->thread && __builtin_strcmp(turn->thread, assay_thread())) continue;
    turn->claimed = assay_self.holds_turn = 1;
    return turn->number;
  }
  return assay_process.turn_count;
}

ASSAY_SHARED void assay_wait_for(int turn) {
  struct assay_process_state* all = &assay_process;
  if (all->done >= turn) return;
  if (!all->waiting++) all->quiet_since = assay_now();
  assay_report("waiting", 0);
  while (all->done < turn && !all->released) {
    long long limit = all->quiet_since + all->stall;
    assay_timespec until = {(long)(limit / assay_billion), (long)(limit % assay_billion)};
    if (assay_now() < limit) {
      assay_c_pthread_cond_clockwait(&all->turn_done, &all->turns_lock, assay_monotonic, &until);
    } else {
      all->released = 1;
      assay_report("stalled", 1);
      assay_c_pthread_cond_broadcast(&all->turn_done);
    }
  }
  --all->waiting;
  assay_report("resumed", 0);
}

/* The pause point of these actions, which spaces separate. */
ASSAY_SHARED void assay_pause(const char* actions) {
  if (!assay_enter()) return;
  if (assay_process.turn_count && !assay_self.holds_turn) {
    assay_c_pthread_mutex_lock(&assay_process.turns_lock);
    if (!assay_process.released) assay_wait_for(assay_claim(actions));
    assay_c_pthread_mutex_unlock(&assay_process.turns_lock);
  }
  assay_leave();
}

/* The logging position of a site, which ends the thread's turn. */
ASSAY_SHARED void assay_passed(void) {
  if (!assay_self.holds_turn || !assay_enter()) return;
  assay_self.holds_turn = 0;
  assay_c_pthread_mutex_lock(&assay_process.turns_lock);
  if (!assay_process.released) {
    assay_report("done", 1);
    ++assay_process.done;
    assay_process.quiet_since = assay_now();
    assay_c_pthread_cond_broadcast(&assay_process.turn_done);
  }
  assay_c_pthread_mutex_unlock(&assay_process.turns_lock);
  assay_leave();
}

#endif
