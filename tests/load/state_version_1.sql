-- What lauter 0.1.0 left after two loads. test_old_state.py has the files and the settings.
create schema raw;

create table raw._lauter_loads(table_name text, format_version integer, load_id text, state text, pending text);
insert into raw._lauter_loads values
  ('appended', '1', '408421245376387', '{"target": "dev", "load_id": "408421245376387", "loaded_at": "2027-01-02T05:38:25.525403Z", "has_rows": true, "cursor_column": "", "cursors": {}, "files": {"landing/export_10.csv": ["12 1798868304.971136390 1798868304.971136390", "921b3eeb03baf7b10fa1bb4c8ad55276"], "landing/export_9.csv": ["19 1798868303.87136303 1798868303.87136303", "21dfa70fa893daddde027d8ae0d1cb87"], "landing/old.csv.gz": ["34 1798868302.788958034 1798868302.788958034", "9a3285ea174e57dd02aa014997dbfe5c"]}, "untyped": [], "long_names": {}}', null),
  ('merged', '1', '135565017114463', '{"target": "dev", "load_id": "135565017114463", "loaded_at": "2027-01-02T05:38:25.880973Z", "has_rows": true, "cursor_column": "", "cursors": {}, "files": {"landing/export_10.csv": ["12 1798868304.971136390 1798868304.971136390", "921b3eeb03baf7b10fa1bb4c8ad55276"], "landing/export_9.csv": ["19 1798868303.87136303 1798868303.87136303", "21dfa70fa893daddde027d8ae0d1cb87"], "landing/old.csv.gz": ["34 1798868302.788958034 1798868302.788958034", "9a3285ea174e57dd02aa014997dbfe5c"]}, "untyped": [], "long_names": {}}', null),
  ('mirrored', '1', '486925113506204', '{"target": "dev", "load_id": "486925113506204", "loaded_at": "2027-01-02T05:38:26.013605Z", "has_rows": true, "cursor_column": "changed", "cursors": {"": "2205-01-01"}, "files": {}, "untyped": [], "long_names": {}}', null);

create table raw.appended(id bigint, v text, _loaded_at timestamp, _load_id bigint);
insert into raw.appended values
  ('1', 'open', '2027-01-02 05:38:23.826114', '181521179729871'),
  ('2', 'opne', '2027-01-02 05:38:23.826114', '181521179729871'),
  ('3', 'packed', '2027-01-02 05:38:23.826114', '181521179729871'),
  ('1', 'paid', '2027-01-02 05:38:25.525403', '408421245376387');

create table raw.merged(id bigint, v text, _loaded_at timestamp, _load_id bigint);
insert into raw.merged values
  ('2', 'opne', '2027-01-02 05:38:24.348858', '354246589796444'),
  ('1', 'paid', '2027-01-02 05:38:25.880973', '135565017114463'),
  ('3', 'packed', '2027-01-02 05:38:24.348858', '354246589796444');

create table raw.mirrored(id integer, changed date, _loaded_at timestamp, _load_id bigint);
insert into raw.mirrored values
  ('2', '2205-01-01', '2027-01-02 05:38:24.624866', '348780927548865'),
  ('1', '2025-01-01', '2027-01-02 05:38:24.624866', '348780927548865');
