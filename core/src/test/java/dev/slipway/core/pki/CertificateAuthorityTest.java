package dev.slipway.core.pki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CertificateAuthorityTest {
  private static final Duration DAY = Duration.ofDays(1);
  private final CertificateAuthority authority = CertificateAuthority.create("test");

  @Test
  void aServerCertificateNamesItsHostsAndIsTrustedThroughItsOwnCaAlone() throws Exception {
    X509Certificate[] chain = {
      authority.issue(Subject.server("api", List.of("localhost", "::1")), DAY).certificate()
    };

    assertThat(chain[0].getSubjectAlternativeNames())
        .containsExactly(List.of(2, "localhost"), List.of(7, "0:0:0:0:0:0:0:1"));
    Tls.trusting(authority.certificatePem()).checkServerTrusted(chain, "ECDHE_ECDSA");
    assertThatThrownBy(
            () ->
                Tls.trusting(CertificateAuthority.create("test").certificatePem())
                    .checkServerTrusted(chain, "ECDHE_ECDSA"))
        .isInstanceOf(CertificateException.class);
  }

  @Test
  void aClientCertificateCannotServeAndItsNameStaysText() throws Exception {
    X509Certificate client =
        authority.issue(Subject.client("a,O=system:masters", "team"), DAY).certificate();

    assertThat(client.getSubjectX500Principal().getName())
        .isEqualTo("CN=a\\,O\\=system:masters,O=team");
    assertThat(client.getExtendedKeyUsage()).containsExactly("1.3.6.1.5.5.7.3.2");
  }

  @Test
  void itVouchesOnlyForItsOwnUnexpiredCertificates() {
    Identity issued = authority.issue(Subject.client("user"), DAY);

    assertThat(authority.vouchesFor(issued, Instant.now())).isTrue();
    assertThat(authority.vouchesFor(issued, Instant.now().plus(DAY.multipliedBy(2)))).isFalse();
    assertThat(CertificateAuthority.create("test").vouchesFor(issued, Instant.now())).isFalse();
    assertThat(authority.vouchesFor(new Identity("torn", ""), Instant.now())).isFalse();
  }

  @Test
  void badPemIsNamedWithoutBeingQuoted() {
    assertThatThrownBy(() -> Pem.privateKey("hunter2"))
        .hasMessage("it holds no unencrypted PEM private key");
    assertThatThrownBy(() -> Pem.certificates("hunter2")).hasMessage("it holds no PEM certificate");
    assertThat(authority.identity().toString()).doesNotContain("PRIVATE");
  }
}
