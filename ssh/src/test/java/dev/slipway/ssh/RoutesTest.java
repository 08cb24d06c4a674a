package dev.slipway.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
  @TempDir Path home;

  private void write(String name, String text) throws IOException {
    Path file = home.resolve(".ssh").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private Route route(Logins login) {
    return new Routes(home, "me").to("node1", login.build());
  }

  @Test
  void defaultsToRootOnPort22() {
    Route route = route(Logins.named("web1"));

    assertThat(route.user() + "@" + route.endpoint()).isEqualTo("root@web1:22");
  }

  @Test
  void theLoginWinsAndThenTheFirstValue() throws IOException {
    write("conf.d/b", "Host web?\n Port 2\n");
    write(
        "conf.d/a",
        "Host web* !web9\r\n  hostname = %h.example # inner\r\n Port=2222\r\nHost other\r\n");
    write(
        "config",
        """
        Include conf.d/* absent
        IdentityFile "~/my keys/%r@%h"
        Match exec "true"
          User nobody
        Match host *.example !user ops
          User admin
        Host *
          Port 3
          IdentityFile %d/last
        """);

    Route route = route(Logins.named("web1"));
    assertThat(route.user() + "@" + route.endpoint()).isEqualTo("admin@web1.example:2222");
    assertThat(route.identityFiles())
        .containsExactly(home.resolve("my keys/admin@web1.example"), home.resolve("last"));
    assertThat(route(Logins.named("web9")).endpoint()).isEqualTo("web9:2");
    assertThat(route(Logins.at(7)).port()).isEqualTo(7);
  }

  @Test
  void jumpsLeadInOrderAndGetNoPassword() throws IOException {
    write("config", "Host web1\n ProxyJump a,ssh://ops@[fd00::1]:2200\n ProxyCommand unused\n");

    Route last = route(Logins.named("web1").password("hunter2")).via();
    assertThat(last.user() + "@" + last.endpoint()).isEqualTo("ops@[fd00::1]:2200");
    assertThat(last.login().password().isSet()).isFalse();
    assertThat(last.via().user() + "@" + last.via().endpoint()).isEqualTo("me@a:22");
  }

  @Test
  void aProxyCommandIsRefusedUnlessTheLoginHasABastion() throws IOException {
    write("config", "Host web1\n ProxyCommand connect --token s3cret %h\n");

    assertThat(WithSshd.finding(() -> route(Logins.named("web1")), "ssh-proxy-command").toString())
        .contains("config:2")
        .doesNotContain("s3cret");
    assertThat(route(Logins.named("web1").via(Logins.named("gate"))).via().address())
        .isEqualTo("gate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ProxyJump gate", "Port many", "Port 70000", "ProxyJump a:b:c", "Include config"})
  void aMistakeIsAFinding(String line) throws IOException {
    write("config", line);

    assertThatThrownBy(() -> route(Logins.named("web1")))
        .isInstanceOfSatisfying(
            Failure.class,
            e -> assertThat(e.findings().getFirst().code()).isEqualTo("ssh-config-invalid"));
  }
}
