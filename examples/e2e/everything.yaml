# yaml-language-server: $schema=../../schemas/e2e.schema.json
version: 1
servers:
  everything:
    cmd: npx
    args: [-y, "@modelcontextprotocol/server-everything"]

tests:
  - name: echoes
    method: tools/call
    params: { name: echo, arguments: { message: "Hello, MCP!" } }
    expect:
      result: { content: [{ text: "Echo: Hello, MCP!" }] }
      within: 10s

  - name: adds
    method: tools/call
    params: { name: get-sum, arguments: { a: 2, b: 3 } }
    expect: { snapshot: true }

  - name: refuses text for a number
    method: tools/call
    params: { name: get-sum, arguments: { a: "2", b: 3 } }
    expect: { toolError: true }

  - name: reports the weather
    method: tools/call
    params: { name: get-structured-content, arguments: { location: Chicago } }
    expect:
      paths:
        $.structuredContent.humidity: { type: number, min: 0, max: 100 }

  - name: lists resources
    method: resources/list
    capture:
      uri: $.resources[0].uri

  - name: reads the first resource
    method: resources/read
    params: { uri: "${uri}" }
    expect:
      result: { contents: [{ uri: "${uri}" }] }

  - name: fills in a prompt
    method: prompts/get
    params: { name: args-prompt, arguments: { city: Oslo } }
    expect:
      paths:
        $.text: { contains: Oslo }

  - name: asks the model
    method: tools/call
    params: { name: trigger-sampling-request, arguments: { prompt: Name a colour } }
    answers: { sampling: Ultramarine }
    expect:
      paths:
        $.text: { contains: Ultramarine }

  - name: asks the user
    method: tools/call
    params: { name: trigger-elicitation-request, arguments: {} }
    answers:
      elicitation: { content: { name: Ada } }
    expect:
      paths:
        $.text: { contains: Ada }

  - name: refuses an unknown method
    method: acme/dance
    expect: { error: -32601 }
