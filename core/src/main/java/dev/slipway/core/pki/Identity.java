package dev.slipway.core.pki;

import java.security.cert.X509Certificate;

/** A certificate and its private key, both as PEM. */
public record Identity(String certificatePem, String keyPem) {
  public X509Certificate certificate() {
    return Pem.certificates(certificatePem).getFirst();
  }

  @Override
  public String toString() {
    return "Identity[key hidden]";
  }
}
