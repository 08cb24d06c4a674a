package dev.slipway.ssh;

import dev.slipway.core.text.Secret;
import java.io.IOException;
import java.io.StringReader;
import java.util.Base64;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;

/** Encrypted PKCS #8 keys, in a class of their own so that only they load Bouncy Castle. */
final class Pkcs8 {
  private Pkcs8() {}

  static String decrypt(String pem, Secret passphrase) throws IOException {
    try (PEMParser parser = new PEMParser(new StringReader(pem))) {
      if (!(parser.readObject() instanceof PKCS8EncryptedPrivateKeyInfo key)) {
        throw new IOException("not an encrypted key");
      }
      var decryptor =
          new JcePKCSPBEInputDecryptorProviderBuilder()
              .setProvider(new BouncyCastleProvider())
              .build(passphrase.reveal().toCharArray());
      return "-----BEGIN PRIVATE KEY-----\n"
          + Base64.getMimeEncoder()
              .encodeToString(key.decryptPrivateKeyInfo(decryptor).getEncoded())
          + "\n-----END PRIVATE KEY-----\n";
    } catch (PKCSException e) {
      throw new IOException(e);
    }
  }
}
