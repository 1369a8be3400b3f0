/** Without the letters that pass for digits. */
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

export function newGoalId(): string {
  return Array.from(
    crypto.getRandomValues(new Uint8Array(8)),
    (byte) => ALPHABET[byte % ALPHABET.length],
  ).join('');
}
