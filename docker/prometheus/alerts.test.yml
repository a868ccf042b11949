# For each alert, node "ill" must raise it and node "well" must not. A sample is a minute.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="heatsink",instance="ill"}', values: 0x30}
      - {series: 'up{job="heatsink",instance="well"}', values: 1x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkNodeDown
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill does not answer
              runbook: docs/operations.md#heatsinknodedown

  - interval: 1m
    input_series:
      - {series: 'heatsink_ready{job="heatsink",instance="ill"}', values: 0x30}
      - {series: 'heatsink_ready{job="heatsink",instance="well"}', values: 1x20 0x9}
    alert_rule_test:
      - {eval_time: 15m, alertname: HeatsinkNoNodeReady, exp_alerts: []}
      - eval_time: 28m
        alertname: HeatsinkNoNodeReady
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No node is ready
              runbook: docs/operations.md#heatsinknonodeready

  - interval: 1m
    input_series:
      - {series: 'heatsink_ready{job="heatsink",instance="ill"}', values: 0x30}
      - {series: 'heatsink_ready{job="heatsink",instance="well"}', values: 1 0 1x28}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkNodeNotReady
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill is not ready
              runbook: docs/operations.md#heatsinknodenotready

  - interval: 1m
    input_series:
      - {series: 'heatsink_directory_up{job="heatsink",instance="ill"}', values: 0x30}
      - {series: 'heatsink_ready{job="heatsink",instance="ill"}', values: 1x30}
      - {series: 'heatsink_directory_up{job="heatsink",instance="well"}', values: 1x30}
      - {series: 'heatsink_ready{job="heatsink",instance="well"}', values: 1x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkDirectoryDown
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill cannot use the directory
              runbook: docs/operations.md#heatsinkdirectorydown

  - interval: 1m
    input_series:
      - {series: 'heatsink_rules_up{job="heatsink",instance="ill"}', values: 0x30}
      - {series: 'heatsink_ready{job="heatsink",instance="ill"}', values: 1x30}
      - {series: 'heatsink_rules_up{job="heatsink",instance="well"}', values: 1x30}
      - {series: 'heatsink_ready{job="heatsink",instance="well"}', values: 1x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkRulesDown
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill cannot read the rules
              runbook: docs/operations.md#heatsinkrulesdown

  - interval: 1m
    input_series:
      - {series: 'heatsink_links_lost_total{job="heatsink",instance="ill"}', values: 0+5x30}
      - {series: 'heatsink_links_lost_total{job="heatsink",instance="well"}', values: 0+1x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkLinksBreaking
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill keeps losing links to the origin
              runbook: docs/operations.md#heatsinklinksbreaking

  - interval: 1m
    input_series:
      - {series: 'heatsink_request_duration_seconds_bucket{job="heatsink",instance="ill",le="0.05"}', values: 0+90x30}
      - {series: 'heatsink_request_duration_seconds_bucket{job="heatsink",instance="ill",le="0.1"}', values: 0+100x30}
      - {series: 'heatsink_request_duration_seconds_bucket{job="heatsink",instance="ill",le="+Inf"}', values: 0+100x30}
      - {series: 'heatsink_request_duration_seconds_bucket{job="heatsink",instance="well",le="0.05"}', values: 0+100x30}
      - {series: 'heatsink_request_duration_seconds_bucket{job="heatsink",instance="well",le="0.1"}', values: 0+100x30}
      - {series: 'heatsink_request_duration_seconds_bucket{job="heatsink",instance="well",le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkSlow
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill takes over 50 ms for 1% of its requests
              runbook: docs/operations.md#heatsinkslow

  - interval: 1m
    input_series:
      - {series: 'heatsink_hot_keys{job="heatsink",instance="ill",treatment="passed"}', values: 1x30}
      - {series: 'heatsink_hot_keys{job="heatsink",instance="ill",treatment="pinned"}', values: 0x30}
      - {series: 'heatsink_hot_keys{job="heatsink",instance="well",treatment="passed"}', values: 0x30}
      - {series: 'heatsink_hot_keys{job="heatsink",instance="well",treatment="pinned"}', values: 3x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkHotKeyNotHelped
        exp_alerts:
          - exp_labels: {severity: info, job: heatsink, instance: ill, treatment: passed}
            exp_annotations:
              summary: ill passes a hot key on to the origin
              runbook: docs/operations.md#heatsinkhotkeynothelped

  - interval: 1m
    input_series:
      - {series: 'heatsink_refusals_total{job="heatsink",instance="ill"}', values: 0+600x30}
      - {series: 'heatsink_refusals_total{job="heatsink",instance="well"}', values: 600x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkRefusing
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill refuses requests over a limit
              runbook: docs/operations.md#heatsinkrefusing

  - interval: 1m
    input_series:
      - {series: 'heatsink_slot_moves_total{job="heatsink",instance="ill"}', values: 0+1000x30}
      - {series: 'heatsink_slot_moves_total{job="heatsink",instance="well"}', values: 0 5000x29}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkRingUnsettled
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill sees slots move without rest
              runbook: docs/operations.md#heatsinkringunsettled

  - interval: 1m
    input_series:
      - {series: 'heatsink_move_stray_writes_total{job="heatsink",instance="ill"}', values: 0x22 1x7}
      - {series: 'heatsink_move_stray_writes_total{job="heatsink",instance="well"}', values: 0x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkStrayWrites
        exp_alerts:
          - exp_labels: {severity: critical, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill saw a write that went around a move
              runbook: docs/operations.md#heatsinkstraywrites

  - interval: 1m
    input_series:
      - {series: 'jvm_memory_used_bytes{job="heatsink",instance="ill",area="heap",id="old"}', values: 95x30}
      - {series: 'jvm_memory_max_bytes{job="heatsink",instance="ill",area="heap",id="old"}', values: 100x30}
      - {series: 'jvm_memory_used_bytes{job="heatsink",instance="well",area="heap",id="old"}', values: 50x30}
      - {series: 'jvm_memory_max_bytes{job="heatsink",instance="well",area="heap",id="old"}', values: 100x30}
    alert_rule_test:
      - eval_time: 28m
        alertname: HeatsinkHeapFull
        exp_alerts:
          - exp_labels: {severity: warning, job: heatsink, instance: ill}
            exp_annotations:
              summary: ill uses over 90% of its heap
              runbook: docs/operations.md#heatsinkheapfull
