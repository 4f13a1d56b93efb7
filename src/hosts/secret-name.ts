const SECRET = /secret|passw|passphrase|credential|token(?!iz)|keys?(_|$)|auth(ori[sz]ation)?(_|$)/i;
/** These say how or where to log in, and not with what. */
const ABOUT_LOGIN = /auth_(sock|url|type|method|mode|provider|domain)$/i;

/** Whether a variable's name says that its value must stay out of logs and off command lines. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|[.-]/g, "_");
  return SECRET.test(words.replace(ABOUT_LOGIN, ""));
}
