name: mcp-trust
description: Audit MCP server configs, verify them against a lock file, and run end-to-end tests
branding: { icon: shield, color: green }

inputs:
  audit:
    description: Config files to audit, separated by spaces. Empty skips the audit.
    default: ""
  verify:
    description: Set to true to verify mcp-trust.lock.
    default: "false"
  e2e:
    description: Suite files to run, separated by spaces. Empty skips the tests.
    default: ""
  sarif:
    description: Where to write the audit as SARIF. Empty prints it as text.
    default: ""
  working-directory:
    description: The folder that the other inputs are relative to.
    default: .

runs:
  using: composite
  steps:
    - uses: denoland/setup-deno@v2
      with: { deno-version: 2.9.6 }
    - uses: astral-sh/setup-uv@v6
    - name: Install bubblewrap
      if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
        # Ubuntu 24.04 otherwise refuses the namespaces that bubblewrap needs.
        sudo sysctl -q -e -w kernel.apparmor_restrict_unprivileged_userns=0
    - name: Run mcp-trust
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AUDIT: ${{ inputs.audit }}
        VERIFY: ${{ inputs.verify }}
        E2E: ${{ inputs.e2e }}
        SARIF: ${{ inputs.sarif }}
      run: |
        trust() {
          deno run -A --frozen --config "$GITHUB_ACTION_PATH/deno.json" "$GITHUB_ACTION_PATH/mod.ts" "$@"
        }
        if [[ -z $AUDIT$E2E && $VERIFY != true ]]; then
          echo "Nothing to check: set audit, verify or e2e." >&2
          exit 2
        fi
        # Every check runs, so that one failure does not hide the next.
        status=0
        if [[ -n $AUDIT && -n $SARIF ]]; then trust audit --format sarif $AUDIT > "$SARIF" || status=$?
        elif [[ -n $AUDIT ]]; then trust audit $AUDIT || status=$?
        fi
        if [[ $VERIFY == true ]]; then trust verify || status=$?; fi
        if [[ -n $E2E ]]; then trust e2e $E2E || status=$?; fi
        exit $status
