# Cases for the alert rules of docs/fleet.md, in the format of `promtool test rules`.
rule_files: [rules.yaml]
tests:
  - name: an error that lasts fires, but not a warning or one that passes
    interval: 1m
    input_series:
      - series: kubectl_olm_findings{code="csv-orphaned",severity="error",kind="ClusterServiceVersion",namespace="pay",name="db.v1"}
        values: 1x30
      - series: kubectl_olm_findings{code="upgrade-no-path",severity="warning",kind="Subscription",namespace="pay",name="db"}
        values: 1x30
      - series: kubectl_olm_findings{code="catalog-image-pull",severity="error",kind="CatalogSource",namespace="olm",name="partners"}
        values: 1x5 stale
    alert_rule_test:
      - {eval_time: 10m, alertname: OLMFault, exp_alerts: []}
      - eval_time: 20m
        alertname: OLMFault
        exp_alerts:
          - exp_labels: {code: csv-orphaned, severity: error, kind: ClusterServiceVersion, namespace: pay, name: db.v1}
            exp_annotations: {summary: csv-orphaned on ClusterServiceVersion db.v1}

  - name: a cluster that cannot be read fires, and so does a report that is old
    interval: 1m
    input_series:
      - {series: 'kubectl_olm_verdict{context="dead",verdict="unknown"}', values: 1x60}
      - {series: 'kubectl_olm_verdict{context="fine",verdict="unknown"}', values: 0x60}
      - {series: 'kubectl_olm_observed_timestamp_seconds{context="fine"}', values: 0+60x60}
      - {series: 'kubectl_olm_observed_timestamp_seconds{context="stuck"}', values: 0x60}
    alert_rule_test:
      - eval_time: 20m
        alertname: OLMNotChecked
        exp_alerts:
          - exp_labels: {context: dead, verdict: unknown, severity: warning}
      - eval_time: 50m
        alertname: OLMNotChecked
        exp_alerts:
          - exp_labels: {context: dead, verdict: unknown, severity: warning}
          - exp_labels: {context: stuck, severity: warning}

  - name: no report at all fires
    interval: 1m
    input_series: []
    alert_rule_test:
      - eval_time: 20m
        alertname: OLMNotChecked
        exp_alerts:
          - exp_labels: {severity: warning}

  - name: an operator that stays far behind fires
    interval: 1m
    input_series:
      - {series: 'kubectl_olm_operator_hops_to_head{name="behind"}', values: 4x1500}
      - {series: 'kubectl_olm_operator_hops_to_head{name="near"}', values: 3x1500}
    alert_rule_test:
      - {eval_time: 23h, alertname: OLMOperatorBehind, exp_alerts: []}
      - eval_time: 24h30m
        alertname: OLMOperatorBehind
        exp_alerts:
          - exp_labels: {name: behind, severity: info}
