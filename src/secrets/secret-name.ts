const PASSWORD = /passw|passphrase|(^|_|db|pg|sql|ssh|smtp|user|admin|root|store)pass(_|$)|[^_]_?(?<!^old_?)pwd?(_|$)/i;
const OTHER_SECRET = /secret|credential|token(?!iz)|keys?(_|$)|auth(ori[sz]ation)?(_|$)|(^|_)(pat|jwt|creds)(_|$)/i;
/** These say how or where to log in, and not with what. */
const ABOUT_LOGIN = /auth_(sock|url|type|method|mode|provider|domain)$/i;
/** The shell's own folder, under the names that tools save it by, and counts of tests. */
const LOOKALIKE = /^(init|old|orig|original|prev|start|current|saved?)_pwd$|pass_(count|rate|through|thru)/i;
/** Random text may start with a slash too, but seldom with a folder's name. */
const PATH = /^(~|\.{1,2}|[A-Za-z]:|\/[a-z.][a-z\d._-]*|\/[A-Z][a-z]+)([/\\]|$)/;

/** The value of a `GIT_CONFIG_KEY_0` is such a name. */
const GIT_SETTING = /^core\.[a-zA-Z]+$/;

/** Whether a variable's name says that its value must stay out of logs and off command lines. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name).replace(ABOUT_LOGIN, "");
  return OTHER_SECRET.test(words) || isPasswordName(words);
}

/** The same, unless the value is only where the secret is kept, or a setting such as a number of tokens. */
export function holdsSecret(name: string, value: string): boolean {
  if (!isSecretName(name) || PATH.test(value) || GIT_SETTING.test(value)) return false;
  if (/^(true|false|null|none|undefined)$/i.test(value)) return false;
  return !/^[\d.]+$/.test(value) || (value.length >= 6 && isPasswordName(wordsOf(name)));
}

function isPasswordName(words: string): boolean {
  return PASSWORD.test(words) && !LOOKALIKE.test(words);
}

function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|[.-]/g, "_");
}
