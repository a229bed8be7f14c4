# Helpers over a report in our JSON, and over the events that Events.java prints.

# The rows of a stored table. A column is an array, one number for every row, or left out for 0.
def rows($names; $texts):
  if . == null then [] else
    . as $table | [range(.rows) as $row | $table | del(.rows) | with_entries(
      .value |= (if type == "array" then .[$row] else . end)
      | if IN(.key; $texts[]) then .value |= (if . == 0 then null else $names[. - 1] end) else . end)]
  end;

def passes: .names as $names | [.units[].passes | rows($names; ["name", "stage"])[]];

# Every span, in the form of its event. Long names of templates differ, so none is compared.
def spans:
  .names as $names
  | [.units[] | . as $unit | .spans | rows($names; ["kind", "stage", "name", "function"])[] | {
      type: {pass: "Pass", stage: "Phase", header: "Header", template: "Template", gc: "GarbageCollection"}[.kind],
      unit: $unit.source, startTime: ($unit.process.start_us + (.start_us // 0)), duration: (.us // 0), phase: .stage,
      name: (if .kind == "template" then null else .name end), function, changed: ["no", "yes", null][.changed // 0]}]
  | sort;

def of($type): map(select(.type == $type));

def span_events:
  map(select(.phase and .unit) | {type, unit, startTime, duration, phase, function, changed,
                                  name: (if .type == "Template" then null else .name end)})
  | sort;

def sum_by(key; value): group_by(key) | map({key: (.[0] | key), value: (map(value) | add)}) | from_entries;
