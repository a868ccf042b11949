# They expect one tier, scraped as the job "heatsink". The runbook is in docs/operations.md.
groups:
  - name: heatsink
    rules:
      - alert: HeatsinkNodeDown
        expr: up{job="heatsink"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          runbook: docs/operations.md#heatsinknodedown

      - alert: HeatsinkNoNodeReady
        expr: absent(heatsink_ready{job="heatsink"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No node is ready"
          runbook: docs/operations.md#heatsinknonodeready

      - alert: HeatsinkNodeNotReady
        expr: heatsink_ready == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready"
          runbook: docs/operations.md#heatsinknodenotready

      - alert: HeatsinkDirectoryDown
        expr: heatsink_directory_up == 0 and heatsink_ready == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use the directory"
          runbook: docs/operations.md#heatsinkdirectorydown

      - alert: HeatsinkRulesDown
        expr: heatsink_rules_up == 0 and heatsink_ready == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot read the rules"
          runbook: docs/operations.md#heatsinkrulesdown

      - alert: HeatsinkLinksBreaking
        expr: increase(heatsink_links_lost_total[5m]) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps losing links to the origin"
          runbook: docs/operations.md#heatsinklinksbreaking

      - alert: HeatsinkSlow
        expr: |
          histogram_quantile(0.99, sum by (job, instance, le) (rate(heatsink_request_duration_seconds_bucket[5m]))) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over 50 ms for 1% of its requests"
          runbook: docs/operations.md#heatsinkslow

      - alert: HeatsinkHotKeyNotHelped
        expr: heatsink_hot_keys{treatment="passed"} > 0
        for: 10m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} passes a hot key on to the origin"
          runbook: docs/operations.md#heatsinkhotkeynothelped

      - alert: HeatsinkRefusing
        expr: rate(heatsink_refusals_total[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses requests over a limit"
          runbook: docs/operations.md#heatsinkrefusing

      - alert: HeatsinkRingUnsettled
        expr: increase(heatsink_slot_moves_total[5m]) > 500
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} sees slots move without rest"
          runbook: docs/operations.md#heatsinkringunsettled

      - alert: HeatsinkStrayWrites
        expr: increase(heatsink_move_stray_writes_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} saw a write that went around a move"
          runbook: docs/operations.md#heatsinkstraywrites

      - alert: HeatsinkHeapFull
        expr: |
          sum by (job, instance) (jvm_memory_used_bytes{job="heatsink",area="heap"})
          / sum by (job, instance) (jvm_memory_max_bytes{job="heatsink",area="heap"} > 0) > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses over 90% of its heap"
          runbook: docs/operations.md#heatsinkheapfull
