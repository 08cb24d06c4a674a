package dev.slipway.doctor.way;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.kube.client.Endpoint;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** Who signed what. Names prove nothing: every kubeadm cluster calls its CA "kubernetes". */
final class Signatures {
  private Signatures() {}

  static Walk.Trust trust(Endpoint endpoint, String host, List<X509Certificate> shown) {
    List<X509Certificate> authorities = authorities(endpoint);
    return new Walk.Trust(
        endpoint.serverName().isEmpty() ? host : endpoint.serverName(),
        !endpoint.insecure(),
        shown.stream().map(Paper::of).toList(),
        authorities.stream().map(Paper::of).toList(),
        signer(shown, authorities).map(Paper::of).orElse(null));
  }

  static List<X509Certificate> authorities(Endpoint endpoint) {
    return endpoint.insecure() || endpoint.authorityPem().isEmpty()
        ? List.of()
        : Pem.certificates(endpoint.authorityPem());
  }

  static Optional<X509Certificate> signer(
      List<X509Certificate> chain, List<X509Certificate> authorities) {
    return authorities.stream()
        .filter(authority -> chain.stream().anyMatch(link -> signed(authority, link)))
        .findFirst();
  }

  private static boolean signed(X509Certificate authority, X509Certificate certificate) {
    try {
      certificate.verify(authority.getPublicKey());
      return true;
    } catch (GeneralSecurityException _) {
      return false;
    }
  }

  static boolean keyFits(Identity identity) {
    PrivateKey key = Pem.privateKey(identity.keyPem());
    byte[] sample = "sample".getBytes(UTF_8);
    try {
      Signature signature =
          Signature.getInstance(
              switch (key.getAlgorithm()) {
                case "EC" -> "SHA256withECDSA";
                case "RSA" -> "SHA256withRSA";
                default -> key.getAlgorithm();
              });
      signature.initSign(key);
      signature.update(sample);
      byte[] signed = signature.sign();
      signature.initVerify(identity.certificate().getPublicKey());
      signature.update(sample);
      return signature.verify(signed);
    } catch (GeneralSecurityException _) {
      return false;
    }
  }
}
