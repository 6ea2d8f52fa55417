# yaml-language-server: $schema=../../schemas/e2e.schema.json
version: 1
servers:
  memory:
    cmd: npx
    args: [-y, "@modelcontextprotocol/server-memory"]
    env: { MEMORY_FILE_PATH: "${SCRATCH_DIR}/memory.jsonl" }

tests:
  - name: remembers an entity
    method: tools/call
    params:
      name: create_entities
      arguments:
        entities: [{ name: Mars, entityType: planet, observations: [red] }]
    capture:
      planet: $.structuredContent.entities[0].name

  - name: finds it
    method: tools/call
    params: { name: search_nodes, arguments: { query: red } }
    expect:
      result:
        structuredContent: { entities: [{ name: "${planet}" }] }

  - name: forgets it
    method: tools/call
    params: { name: delete_entities, arguments: { entityNames: ["${planet}"] } }

  - name: is empty again
    method: tools/call
    params: { name: read_graph, arguments: {} }
    expect:
      paths:
        $.structuredContent.entities: { length: 0 }
