package dev.slipway.cluster.recipe;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Keys;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;

/** What all control planes of a cluster share: its three CAs, and the key that signs its tokens. */
public record Pki(
    Identity kubernetes,
    Identity etcd,
    Identity frontProxy,
    String serviceAccountKey,
    String serviceAccountPublicKey) {
  /**
   * New CAs under kubeadm's names. Tokens are signed with RSA, which every outside verifier takes.
   */
  public static Pki create() {
    KeyPair tokens = rsa();
    return new Pki(
        CertificateAuthority.create("kubernetes").identity(),
        CertificateAuthority.create("etcd-ca").identity(),
        CertificateAuthority.create("front-proxy-ca").identity(),
        Keys.privatePem(tokens),
        Keys.publicPem(tokens));
  }

  private static KeyPair rsa() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has RSA", e);
    }
  }

  @Override
  public String toString() {
    return "Pki[keys hidden]";
  }
}
