# Prometheus rules. They expect the nodes to be scraped as job "sporefield".
groups:
  - name: sporefield
    rules:
      - alert: SporefieldDown
        expr: absent(sporefield_ready == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No node is ready, so nobody can play. /readyz on a node gives the reason.

      - alert: SporefieldNodeDown
        expr: up{job="sporefield"} == 0 or sporefield_ready == 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: This node is unreachable or not ready. Its /readyz gives the reason.

      - alert: SporefieldStoreFailing
        expr: rate(sporefield_store_errors_total[2m]) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Writes keep failing. Check Redis, the network to it, and its replicas.

      - alert: SporefieldShardsLost
        expr: sporefield_lost_shards > 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Some rooms are paused because their shard cannot be used. The node's log gives the cause.

      - alert: SporefieldClockWrong
        expr: sporefield_clock_error_seconds > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: This machine's clock disagrees with the site's time. Check NTP here and on Redis's machine.

      - alert: SporefieldStoreFull
        expr: sporefield_store_full == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Redis is nearly full and new rooms are refused. Raise its maxmemory.

      - alert: SporefieldCommitsSlow
        expr: histogram_quantile(0.99, rate(sporefield_commit_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One commit in a hundred takes over 100 ms. Check Redis's disk and CPU.

      - alert: SporefieldLoopLagging
        expr: histogram_quantile(0.99, rate(sporefield_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: This node is short of CPU. Add workers or nodes.

      - alert: SporefieldConflicts
        expr: rate(sporefield_commit_conflicts_total[5m]) > 2 * rate(sporefield_commits_total[5m]) + 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: This node redoes most of its commits. Check for a slow link to Redis.

      - alert: SporefieldAiFallingBack
        expr: rate(sporefield_ai_fallbacks_total[5m]) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A weaker AI often moves for the searching one. Raise --ai-workers, or add cores.

      - alert: SporefieldRateLimiting
        expr: rate(sporefield_refusals_total{code="rate_limited"}[5m]) > 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Limits refuse many requests. Someone floods, or --trusted-proxy lacks your proxy.

      - alert: SporefieldGameErrors
        expr: increase(sporefield_game_errors_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A game's code raised an exception. The log has the traceback, and `sporefield rooms` shows any halted room.

      - alert: SporefieldWorkersDying
        expr: increase(sporefield_worker_restarts_total[15m]) > 2
        labels: {severity: warning}
        annotations:
          summary: Workers keep dying or hanging. The log has the cause.

      - alert: SporefieldWebhookBehind
        expr: max(sporefield_webhook_oldest_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A result has waited a quarter of an hour for the webhook. `sporefield webhooks` gives the cause, and can resend or drop it.

      - alert: SporefieldWebhookDropping
        expr: increase(sporefield_webhook_dropped_total[15m]) > 0
        labels: {severity: page}
        annotations:
          summary: The webhook's backlog is full or a week old, and is losing its oldest results. Mend the receiver.
