# yaml-language-server: $schema=../../schemas/e2e.schema.json
version: 1
servers:
  time: { cmd: uvx, args: [mcp-server-time, --local-timezone, UTC] }

tests:
  - name: lists its tools
    method: tools/list
    expect:
      paths:
        $.tools[*].name: [get_current_time, convert_time]

  - name: tells the time
    method: tools/call
    params: { name: get_current_time, arguments: { timezone: Asia/Tokyo } }
    expect:
      paths:
        $.json.datetime: { matches: '\+09:00$' }

  - name: converts a time
    method: tools/call
    params:
      name: convert_time
      arguments: { source_timezone: UTC, time: "12:00", target_timezone: Asia/Tokyo }
    expect:
      paths:
        $.json.target.datetime: { contains: "T21:00" }

  - name: refuses an unknown zone
    method: tools/call
    params: { name: get_current_time, arguments: { timezone: Mars/Olympus } }
    expect: { toolError: Invalid timezone }
