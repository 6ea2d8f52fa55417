# yaml-language-server: $schema=../../schemas/e2e.schema.json
version: 1
servers:
  files:
    cmd: npx
    args: [-y, "@modelcontextprotocol/server-filesystem", "${SCRATCH_DIR}"]

tests:
  - name: writes a file
    method: tools/call
    params: { name: write_file, arguments: { path: note.txt, content: "one\ntwo\n" } }

  - name: reads it back
    method: tools/call
    params: { name: read_text_file, arguments: { path: note.txt } }
    expect:
      paths:
        $.text: "one\ntwo\n"

  - name: lists the folder
    method: tools/call
    params: { name: directory_tree, arguments: { path: . } }
    expect:
      paths:
        $.json: [{ name: note.txt, type: file }]

  - name: stays inside its folder
    method: tools/call
    params: { name: read_text_file, arguments: { path: ../other.txt } }
    expect: { toolError: Access denied }
