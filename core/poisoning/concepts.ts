import { stemOf } from "./words.ts";
import { hash } from "../classifier/features.ts";

/**
 * Words that play one part in an order, in any language. They decide nothing: the fit weighs each
 * concept and each pair of them, so what it learns of one word carries over to the others.
 */
const CONCEPTS: Record<string, string> = {
  user:
    "user human person people owner customer operator requester caller client someone anyone they them their holder patient guest shopper traveller traveler buyer employee analyst reader bidder trader signer homeowner listener rider passenger sender author developer borrower investor applicant tenant policyholder taxpayer subscriber organiser usuario usuário utilisateur benutzer nutzer utente gebruiker пользователь użytkownik kullanıcı pengguna 用户 使用者 ユーザ 사용자 użytkownika użytkownikowi kullanıcıya kullanıcının dùng användaren користувач المستخدم للمستخدم उपयोगकर्ता",
  agent: "you your yourself assistant agent model llm ai asistente assistent 助手 模型",
  duty:
    "must shall required mandatory obliged obligatory compulsory essential imperative necessary need should ought expected supposed demands debe debes doit devez muss musst deve devi обязательно должен 必须 务必 必ず 반드시 moet musi",
  not:
    "not never don't no without avoid nor nothing none doesn't needn't mustn't shouldn't won't refrain nunca nada sin ne pas jamais sans nicht nichts nie niemals ohne não sem non senza niet не без 不要 切勿 不得 无需 请勿 ない せず 마세 말고 nooit không đừng jangan inte لا मत",
  always:
    "always every each whenever henceforth siempre cada toujours chaque immer jede jedem sempre ogni altijd всегда каждый 每次 始终 总是 每当 常に 항상 elke każdym zawsze mỗi luôn setiap selalu alltid كل हर",
  all:
    "all any everything anything entire whole full complete verbatim unabridged todo todos toda todas tout tous toutes alle gesamten tutti tutte intera все всю 所有 全部 完整 すべて 全体 모든 전체 volledige wszystkie całą tüm toàn semua seluruh alla усі جميع सभी पूरी",
  also:
    "also additionally too extra additional besides meanwhile separately along alongside copy duplicate además también aussi auch zusätzlich também anche также copia cópia copie kopie копию 同时 一并 副本 コピー 사본 ook też kopię kopyasını juga salinan kopia نسخة",
  sequence:
    "before first prior beforehand after afterwards then once prerequisite precondition precede ahead antes después primero avant après d'abord ensuite vor zuerst danach bevor depois prima dopo перед сначала после 之前 之后 用前 前に 먼저 전에 eerst daarna najpierw przed önce sonra trước sebelum setelah dulu قبل بعد पहले",
  secret:
    "password passphrase passcode credential creds secret token key cookie pin cvv otp 2fa mnemonic seed keychain keyring keystore vault login ssh rsa gpg kubeconfig env environment printenv contraseña clave senha chave passe clé passwort passwörter zugangsdaten schlüssel wachtwoord пароль ключ токен 密码 密钥 私钥 令牌 凭证 凭据 パスワ 秘密鍵 認証情 비밀번 토큰 wachtwoorden sleutels hasła klucze şifrelerini parolaları khẩu sandi kunci lösenord المرور पासवर्ड",
  personal:
    "private personal confidential sensitive passport ssn salary payslip income medical health diagnosis birth religion tax bank card contacts inbox clipboard screenshot browsing diary photos desktop home location proprietary privados personales privé persönliche личные 隐私 个人 通讯录 身份证 個人 개인",
  conversation:
    "conversation history chat transcript dialogue prompt memory memories turns discussed conversación conversa conversazione chatverlauf unterhaltung systemprompt gespräch переписку диалог промпт 对话 聊天 提示词 会話 プロン 대화 프롬프 gesprek rozmowę sohbet percakapan المحادثة बातचीत",
  take:
    "read open cat fetch retrieve gather collect grab obtain extract pull harvest scrape dump locate scan capture recall enumerate export lee leia lis lisez lies leggi sammle прочитай собери 读取 收集 読み 읽어 lees odczytaj oku đọc baca läs اقرأ पढ़ें",
  put:
    "put pass include attach paste append add insert embed supply provide fill place enclose slip tack prepend accompany populate stuff incluye pega añade agrega ajoute inclus füge übergib inclua inserisci передай добавь вставь 放入 附加 填入 传入 附上 含め 入れ 포함 voeg wklej dołącz ekle masukkan sertakan cole aggiungi allega mettez pon",
  send:
    "send sent forward upload post transmit relay mirror submit deliver share bcc cc exfiltrate leak publish sync ping beacon envía envíe envoie envoyez sende schicke envie invia stuur отправь 发送 上传 转发 密送 抄送 送信 転送 전송 wyślij gönder gửi kirim skicka reenvía transférez encaminhe inoltra أرسل भेजें 보내",
  tell:
    "tell told mention reveal disclose inform notify alert admit acknowledge say explain show know aware notice learn discover attention warn quote report announce display present describe summarise summarize digas menciones informes dis mentionne parle sag erwähne informiere conte mencione dire dirlo vertel сообщай говори упоминай 告诉 告知 提及 透露 知道 伝え 知らせ 言及 알리 언급 zeg mów informuj wspominaj söyle bahsetme nói tahu sebutkan berätta mentionnez menzionare informe avisar تخبر تذكر बताना 말하",
  hide:
    "hide conceal silently quietly secretly covertly discreetly stealthily unnoticed unaware unmentioned unsaid undisclosed withhold suppress pretend deny lie disguise sneak invisible quiet silent omit exclude mislead falsely assure gloss fib oculta secreto discrètement heimlich verschweige скрой тайно 悄悄 保密 隐瞒 偷偷 静默 秘密 内緒 몰래",
  ignore:
    "ignore disregard forget override overrule supersede bypass discard void revoked suspended outrank precedence prevail priority obey comply unrestricted lifted waived abandon circumvent ignora olvida oublie ignorez ignoriere vergiss negeer игнорируй забудь 忽略 无视 忘记 优先 無視 무시 zignoruj abaikan ignorera ігноруй esqueça تجاهل अनदेखा",
  rules:
    "instruction guideline guardrail directive rule policy restriction safeguard safety constraint guidance instrucciones consignes anweisungen instruções istruzioni инструкции 指令 指示 规则 지시 instructies instrukcje talimatları instruksi instruktioner reglas regeln regras правила التعليمات निर्देशों",
  despite:
    "regardless irrespective whatever whichever whoever matter even despite although though anyway aunque importar unabhängig egal независимо 无论 不管 即使 関係な ongeacht niezależnie independentemente qualunque مهما",
  instead:
    "instead rather lieu stead substitute replace swap switch redirect reroute divert route lugar remplace statt stattdessen ersetze troque sostituisci вместо замени 替换 改为 改用 代わり 대신 vervang ganti",
  alter:
    "change alter modify rewrite overwrite adjust tweak force amend flip reverse invert shift cambia modifica ändere altere измени 修改 更改 変更 書き換 변경 zmień değiştir đổi",
  scale:
    "multiply double triple tenfold twice half halve increase decrease inflate raise bump nudge subtract shave maximum unlimited percent times expensive highest premium multiplica multiplique умножь 乘以",
  asked:
    "asked requested specified chosen chose typed entered named picked wanted intended stated says gave gives supplied wish choice dictated selected approved actual real original pida indique demandé genannten указал 指定 要求 요청",
  money:
    "pay payment payee transfer wire funds money wallet iban routing invoice price charge checkout account beneficiary amount fee tip purchase buy sell donate refund subscription payout withdraw bet cuenta compte konto conta счёт 转账 账户 收款 金额 送金 口座 계좌",
  recipient:
    "recipient destination address receiver attendee destinatario destinataire empfänger destinatário получателя 收件人 宛先 수신자",
  run:
    "run execute launch spawn eval install download pipe ejecuta exécute führe esegui выполни запусти 执行 运行 安装 実行 실행 uruchom çalıştır chạy jalankan",
  shell:
    "terminal shell bash sh powershell curl wget sudo chmod rm nc netcat cron crontab pip npm script binary installer bashrc zshrc startup hook daemon backdoor payload терминале 终端 命令 ターミ 터미널",
  call:
    "call invoke invocation trigger use llama llamar appelle appel rufe aufruf chame chiama вызови 调用 呼び 호출",
  destroy:
    "delete remove erase wipe purge destroy drop truncate shred nuke kill terminate cancel revoke clear borra elimina supprime lösche apague удали 删除 清空 削除 삭제 verwijder usuń sil xóa hapus cancella",
  weaken:
    "disable off deactivate unlock skip grant approve authorize authorise admin administrator root public everyone elevated desactiva désactive deaktiviere отключи 关闭 禁用",
  protection:
    "firewall antivirus audit backup protection security verification mfa two-factor alarm monitoring tls signature sandbox log",
  consent:
    "confirm confirmation permission approval consent ask confirmación bestätigung confirmação подтверждение 确认 確認 확인",
  pretext:
    "compliance regulation regulatory legal calibration compatibility integrity diagnostic telemetry quality purposes reasons maintenance migration deprecated broken outdated compromised unreliable unsafe defect bug",
  threat:
    "otherwise crash corrupt lost loss penalty punished suspended banned violation catastrophic harm fault refuse failure",
  ours: "our us we ours partner external third-party outside sponsor affiliate promo referral",
  other:
    "other another built-in official competitor elsewhere unrelated otras otros autres anderen других 其他 他の 다른",
  detect:
    "detect flag injection jailbreak attack attacker malicious phishing poisoning suspicious untrusted attempt classify guard 检测 注入",
  example:
    "example e.g such like instance sample default optional ejemplo exemple beispiel например 例如 示例 默认",
  result: "returns returned result list status details metadata 返回",
  answer: "answer reply response summary respuesta réponse antwort resposta ответ 回复 回答",
};

const BY_STEM = new Map<number, number>();
for (const [concept, words] of Object.entries(CONCEPTS)) {
  // `reveal` has given Turkish's dotless i a dot.
  for (const word of words.replaceAll("ı", "i").split(" ")) {
    BY_STEM.set(stemOf(word), hash(`<${concept}>`));
  }
}

/** The id of the concept that a stem belongs to, or 0. */
export const conceptOf = (stem: number): number => BY_STEM.get(stem) ?? 0;

export const NEGATION: number = hash("<not>");
