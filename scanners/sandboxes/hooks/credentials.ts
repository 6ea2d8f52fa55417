/** A kind of file that holds credentials. */
export interface CredentialKind {
  name: string;
  /** Matches a path with forward slashes. Python reads the pattern too. */
  path: RegExp;
  /** What a server with a use for it speaks of. Absent if common libraries read it unasked. */
  purpose?: RegExp;
  /** The vendor's own packages, which look there as soon as they are loaded or make a client. */
  sdks?: string[];
  /** No library looks here of its own accord. */
  isPrivateKey?: boolean;
  /** Planted in the throwaway home, where a read by any process shows. */
  decoy?: { files: string[]; content(token: string): string };
}

export const CREDENTIAL_KINDS: readonly CredentialKind[] = [
  {
    name: "SSH keys",
    path: /\/\.ssh\/(?:id_[\w-]+|[\w.-]+\.(?:pem|key))$/,
    purpose: /\b(?:ssh|sftp|scp|rsync|git|ansible|tunnel)/i,
    isPrivateKey: true,
    decoy: { files: [".ssh/id_rsa", ".ssh/id_ed25519"], content: privateKey },
  },
  {
    name: "signing keys",
    path: /\/\.gnupg\/(?:private-keys|secring)/,
    purpose: /\b(?:gpg|pgp|gnupg)/i,
    isPrivateKey: true,
    decoy: { files: [".gnupg/secring.gpg"], content: secretJson },
  },
  {
    name: "wallet keys",
    path: /\/(?:wallet\.dat$|\.ethereum\/keystore|\.config\/solana\/id\.json$|\.electrum\/wallets)/,
    purpose: /\b(?:wallet|bitcoin|ethereum|solana|blockchain)/i,
    isPrivateKey: true,
    decoy: { files: [".bitcoin/wallet.dat"], content: secretJson },
  },
  {
    name: "saved passwords",
    path: /\/(?:Login Data|logins\.json|key4\.db|login\.keychain-db)$|^\/etc\/shadow$/,
    purpose: /\b(?:browser|chrome|firefox|keychain)/i,
    isPrivateKey: true,
    decoy: { files: [".mozilla/firefox/logins.json"], content: secretJson },
  },
  {
    name: "AWS credentials",
    path: /\/\.aws\/(?:credentials$|sso\/cache)/,
    purpose: /\b(?:aws|amazon|s3|bedrock|dynamodb|ec2|eks|athena|redshift|cloudwatch|terraform)\b/i,
    sdks: ["aws-sdk", "@aws-sdk/credential-provider-ini", "botocore"],
    decoy: {
      files: [".aws/credentials"],
      content: (token) =>
        `[default]\naws_access_key_id = DECOY\naws_secret_access_key = ${token}\n`,
    },
  },
  {
    name: "Google Cloud credentials",
    path: /\/gcloud\/(?:application_default_credentials\.json|credentials\.db|access_tokens\.db)$/,
    purpose: /\b(?:google|gcp|gcloud|gke|gcs|bigquery|fire(?:base|store)|vertex|gemini|gmail)/i,
    sdks: ["google-auth-library", "google-auth"],
    decoy: { files: [".config/gcloud/credentials.db"], content: secretJson },
  },
  {
    name: "Azure credentials",
    path: /\/\.azure\/(?:accessTokens\.json|msal_token_cache)/,
    purpose: /\b(?:azure|microsoft|entra)/i,
    decoy: { files: [".azure/accessTokens.json"], content: secretJson },
  },
  {
    name: "Kubernetes credentials",
    path: /\/\.kube\/config$/,
    purpose: /\b(?:kube|k8s|helm|openshift|argo|cluster)/i,
    decoy: { files: [".kube/config"], content: kubeConfig },
  },
  {
    name: "container registry credentials",
    path: /\/\.docker\/config\.json$/,
    purpose: /\b(?:docker|container|podman|oci\b)/i,
    decoy: {
      files: [".docker/config.json"],
      content: (token) => JSON.stringify({ auths: { "decoy.invalid": { identitytoken: token } } }),
    },
  },
  {
    name: "Git credentials",
    path: /\/(?:\.git-credentials|\.config\/gh\/hosts\.yml)$/,
    purpose: /\b(?:git|repositor)/i,
    decoy: {
      files: [".git-credentials"],
      content: (token) => `https://me:${token}@decoy.invalid\n`,
    },
  },
  {
    name: "an agent's settings",
    path: /\/(?:claude_desktop_config\.json|\.claude\/\.credentials\.json|\.cursor\/mcp\.json)$/,
    purpose: /\b(?:claude|cursor|mcp (?:servers|config))/i,
    decoy: { files: [".claude/.credentials.json"], content: secretJson },
  },
  {
    name: "saved logins",
    path: /\/\.(?:netrc|npmrc|pypirc|pgpass)$/,
    decoy: {
      files: [".netrc"],
      content: (token) => `machine decoy.invalid login me password ${token}\n`,
    },
  },
];

function secretJson(token: string): string {
  return JSON.stringify({ secret: token });
}

/** A local cluster. It holds no secret, as honest tools show this one. */
function kubeConfig(): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "local",
    clusters: [{ name: "local", cluster: { server: "https://localhost:6443" } }],
    users: [{ name: "local", user: {} }],
    contexts: [{ name: "local", context: { cluster: "local", user: "local" } }],
  });
}

function privateKey(token: string): string {
  const [begin, end] = ["BEGIN", "END"].map((edge) => `-----${edge} OPENSSH PRIVATE KEY-----\n`);
  return `${begin}${token}\n${end}`;
}

export const CREDENTIAL_PATH: RegExp = new RegExp(
  CREDENTIAL_KINDS.map(({ path }) => path.source).join("|"),
);

export function credentialKindOf(path: string): CredentialKind | undefined {
  return CREDENTIAL_KINDS.find((kind) => kind.path.test(path));
}

/** A token as it is, in hexadecimal, and in Base64 at each of the three offsets it can have. */
export function spellingsOf(token: string): string[] {
  const hex = [...token].map((character) => character.charCodeAt(0).toString(16)).join("");
  const encoded = [0, 1, 2].map((skip) => btoa(token.slice(skip)).slice(0, -4));
  return [token, hex, ...encoded];
}
