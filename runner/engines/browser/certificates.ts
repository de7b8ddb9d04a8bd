// An authority that lives for one run of one browser, and that only its profile trusts.

import { KeyObject, createHash, randomBytes, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import { type SecureContextOptions } from "node:tls";
import * as x509 from "@peculiar/x509";

export interface Authority {
  certificate: string;
  /** Of the key that every site has, as Chromium wants it. */
  keyHash: string;
  /** A certificate for each site keeps a browser from sharing a connection between them. */
  issue(...hosts: string[]): Promise<SecureContextOptions>;
}

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const day = 86_400_000;

export async function makeAuthority(): Promise<Authority> {
  const newKeys = (): Promise<CryptoKeyPair> =>
    webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const [own, sites] = [await newKeys(), await newKeys()];
  const issuer = "CN=spectax replay";
  const sign = async (
    subject: string,
    publicKey: CryptoKey,
    extensions: x509.Extension[],
  ): Promise<string> => {
    const certificate = await x509.X509CertificateGenerator.create({
      serialNumber: `01${randomBytes(8).toString("hex")}`,
      ...{ subject, issuer, publicKey, extensions },
      notBefore: new Date(Date.now() - day),
      notAfter: new Date(Date.now() + day),
      signingAlgorithm: algorithm,
      signingKey: own.privateKey,
    });
    return certificate.toString("pem");
  };
  const key = KeyObject.from(sites.privateKey).export({ type: "pkcs8", format: "pem" });
  const publicKey = KeyObject.from(sites.publicKey).export({ type: "spki", format: "der" });
  return {
    certificate: await sign(issuer, own.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
    ]),
    keyHash: createHash("sha256").update(publicKey).digest("base64"),
    async issue(...hosts) {
      const names = hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const);
      const extensions = [new x509.SubjectAlternativeNameExtension(names)];
      return { key, cert: await sign("CN=spectax site", sites.publicKey, extensions) };
    },
  };
}
