package dev.slipway.core.pki;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** New keys. They are P-256, which every Kubernetes part takes and which costs no time to make. */
public final class Keys {
  private Keys() {}

  public static KeyPair generate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has P-256", e);
    }
  }

  /** The pair that {@link #privatePem} and {@link #publicPem} have written. */
  public static KeyPair read(String privatePem, String publicPem) {
    try {
      byte[] der = Base64.getMimeDecoder().decode(publicPem.replaceAll("-----[A-Z ]+-----", ""));
      return new KeyPair(
          KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(der)),
          Pem.privateKey(privatePem));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("its public key is damaged", e);
    }
  }

  public static String privatePem(KeyPair pair) {
    return Pem.write("PRIVATE KEY", pair.getPrivate().getEncoded());
  }

  public static String publicPem(KeyPair pair) {
    return Pem.write("PUBLIC KEY", pair.getPublic().getEncoded());
  }
}
