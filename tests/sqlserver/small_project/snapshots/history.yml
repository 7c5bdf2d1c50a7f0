snapshots:
  - name: by_time
    relation: ref('orders')
    config: {unique_key: id, strategy: timestamp, updated_at: changed_at, hard_deletes: invalidate}
