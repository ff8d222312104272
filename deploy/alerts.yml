# Example rules for Prometheus. They assume the job name `handover` and the default policy's timings.
# Every process reports the same gauges, hence `max`.
groups:
  - name: handover
    rules:
      - alert: HandoverDown
        expr: up{job="handover"} == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer, or refuses the key.'

      - alert: HandoverDatabaseDown
        expr: handover_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot read PostgreSQL.'

      - alert: HandoverMisconfigured
        expr: max(handover_sending_paused{cause="configuration"}) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: WeCom reports a fault in the set-up, so nothing is sent. Run `handover doctor`.

      - alert: HandoverNotWatching
        expr: time() - max(handover_last_watch_timestamp_seconds) > 30 * 60
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: No poll of WeCom has succeeded for half an hour. Run `handover doctor`.

      - alert: HandoverOutboxLagging
        expr: max(handover_outbox_lag_seconds) > 5 * 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Temporal is not taking wake-ups.

      - alert: HandoverInboxLagging
        expr: max(handover_inbox_lag_seconds) > 10 * 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Events wait for a worker, or for the first copy of the corp.

      - alert: HandoverWeComFailing
        expr: >
          sum(rate(handover_wecom_calls_total{errcode=~"none|-1|45009|45033|45036"}[15m]))
          / sum(rate(handover_wecom_calls_total[15m])) > 0.2
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over a fifth of the calls to WeCom go unanswered or are throttled.

      - alert: HandoverLeftPaused
        expr: max(handover_sending_paused{cause="manual"}) == 1
        for: 4h
        labels: { severity: warning }
        annotations:
          summary: Sending was paused by hand four hours ago.

      - alert: HandoverTransfersWaiting
        expr: max by (state) (handover_oldest_transfer_age_seconds) > 3 * 86400
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: 'A {{ $labels.state }} transfer is over three days old.'

      - alert: HandoverReviewsWaiting
        expr: max by (kind) (handover_open_reviews) > 0
        for: 24h
        labels: { severity: warning }
        annotations:
          summary: 'The review queue has held {{ $labels.kind }} items for a day.'

      - alert: HandoverReconciliationMissed
        expr: time() - max(handover_last_reconciliation_timestamp_seconds) > 36 * 3600
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: No reconciliation has completed for a day and a half.
