seeds:
  - name: changes
    config: {event_time: changed_at}

models:
  - name: merged
    columns:
      - name: id
        data_tests:
          - unique
          - not_null
          - relationships: {arguments: {to: ref('orders'), field: id}, config: {severity: warn}}
      - name: status
        data_tests:
          - accepted_values: {arguments: {values: [placed, shipped]}, config: {error_if: "> 2"}}
