package dev.slipway.core.pki;

import java.io.IOException;
import java.io.StringReader;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.Optional;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** A PKCS#10 request for a client certificate that names a user and nothing else. */
public record CertificateRequest(String user, PublicKey key) {
  /** The PEM of one, for keys from {@link Keys#generate}. */
  public static String write(String user, KeyPair keys) {
    try {
      X500Principal subject = new X500Principal("CN=" + Rdn.escapeValue(user));
      return Pem.write(
          "CERTIFICATE REQUEST",
          new JcaPKCS10CertificationRequestBuilder(subject, keys.getPublic())
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
              .getEncoded());
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException("could not make a request for " + user, e);
    }
  }

  /**
   * Empty for what is no request, or asks for more: a group, a host or any extension. Its signature
   * is left to the API server, which stores none with a wrong one.
   */
  public static Optional<CertificateRequest> read(String pem) {
    try (PEMParser parser = new PEMParser(new StringReader(pem))) {
      // With more around the block, the signer might read another request than this one.
      if (!(parser.readObject() instanceof PKCS10CertificationRequest request)
          || !Pem.write("CERTIFICATE REQUEST", request.getEncoded()).equals(pem)
          || request.getAttributes().length > 0) {
        return Optional.empty();
      }
      RDN[] parts = request.getSubject().getRDNs();
      if (parts.length != 1
          || parts[0].isMultiValued()
          || !parts[0].getFirst().getType().equals(BCStyle.CN)
          || !(parts[0].getFirst().getValue() instanceof ASN1String name)) {
        return Optional.empty();
      }
      JcaPEMKeyConverter converter =
          new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
      return Optional.of(
          new CertificateRequest(
              name.getString(), converter.getPublicKey(request.getSubjectPublicKeyInfo())));
    } catch (IOException | IllegalArgumentException | IllegalStateException _) {
      return Optional.empty();
    }
  }
}
