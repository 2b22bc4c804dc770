import type * as z from "zod";
import { sha256 } from "../../text/digest.ts";

/** A signature made for one purpose is worthless for another. */
export type Purpose =
  | "binding"
  | "project"
  | "client"
  | "client_secret"
  | "consent"
  | "code"
  | "access"
  | "refresh"
  | "successor";

const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;
const IV_BYTES = 12;
const PACKED_SIGNATURE_LENGTH = 22;

function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

/** `length` random URL-safe characters, of six bits each. */
export function randomText(length: number): string {
  return crypto.getRandomValues(new Uint8Array(length)).toBase64(BASE64URL).slice(0, length);
}

/** Compares digests, so that the time taken says nothing about the secret. */
export function sameSecret(given: string, known: string): boolean {
  return sha256(given) === sha256(known);
}

/** The signing key and the encryption key, both derived from OAUTH_ENCRYPTION_KEY. */
export class Keyring {
  readonly #signing: CryptoKey;
  readonly #encryption: CryptoKey;

  private constructor(signing: CryptoKey, encryption: CryptoKey) {
    this.#signing = signing;
    this.#encryption = encryption;
  }

  static async derive(hexKey: string): Promise<Keyring> {
    const master = await crypto.subtle.importKey("raw", Uint8Array.fromHex(hexKey), "HKDF", false, ["deriveKey"]);
    function derive(algorithm: HmacImportParams | AesDerivedKeyParams, usages: KeyUsage[]): Promise<CryptoKey> {
      const info = bytesOf(`teletype-mcp oauth 1 ${algorithm.name}`);
      const hkdf = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info };
      return crypto.subtle.deriveKey(hkdf, master, algorithm, false, usages);
    }
    return new Keyring(
      await derive({ name: "HMAC", hash: "SHA-256", length: 256 }, ["sign"]),
      await derive({ name: "AES-GCM", length: 256 }, ["encrypt", "decrypt"]),
    );
  }

  /** The first `length` characters of the signature, which has 43. */
  async sign(purpose: Purpose, text: string, length?: number): Promise<string> {
    const signature = await crypto.subtle.sign("HMAC", this.#signing, bytesOf(`${purpose}:${text}`));
    return new Uint8Array(signature).toBase64(BASE64URL).slice(0, length);
  }

  /** `text` followed by `length` characters of its signature. */
  async stamp(purpose: Purpose, text: string, length: number): Promise<string> {
    return text + await this.sign(purpose, text, length);
  }

  /** The text that `stamp` was given, unless this is not its work. */
  async unstamp(purpose: Purpose, stamped: string, length: number): Promise<string | undefined> {
    const text = stamped.slice(0, -length);
    return sameSecret(stamped, await this.stamp(purpose, text, length)) ? text : undefined;
  }

  /** A value that its holder can read but not change, so that the server need not store it. */
  pack(purpose: Purpose, value: unknown): Promise<string> {
    return this.stamp(purpose, bytesOf(JSON.stringify(value)).toBase64(BASE64URL), PACKED_SIGNATURE_LENGTH);
  }

  async unpack<T>(purpose: Purpose, packed: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const text = await this.unstamp(purpose, packed, PACKED_SIGNATURE_LENGTH);
    if (text === undefined) return undefined;
    return schema.safeParse(JSON.parse(new TextDecoder().decode(Uint8Array.fromBase64(text, BASE64URL)))).data;
  }

  /** The result decrypts only for the same `owner`, so it cannot be moved to another record. */
  async encrypt(text: string, owner: string): Promise<string> {
    const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
    const algorithm = { name: "AES-GCM", iv, additionalData: bytesOf(owner) };
    const encrypted = await crypto.subtle.encrypt(algorithm, this.#encryption, bytesOf(text));
    return new Uint8Array([...iv, ...new Uint8Array(encrypted)]).toBase64();
  }

  async decrypt(encrypted: string, owner: string): Promise<string> {
    const bytes = Uint8Array.fromBase64(encrypted);
    const algorithm = { name: "AES-GCM", iv: bytes.subarray(0, IV_BYTES), additionalData: bytesOf(owner) };
    return new TextDecoder().decode(await crypto.subtle.decrypt(algorithm, this.#encryption, bytes.subarray(IV_BYTES)));
  }
}
