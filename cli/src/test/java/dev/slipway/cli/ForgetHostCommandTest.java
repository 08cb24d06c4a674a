package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.state.FolderStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForgetHostCommandTest {
  @Test
  void forgetsOneAddressOnAllItsPorts(@TempDir Path home) {
    FolderStore state = new FolderStore(home);
    for (String host : List.of("10.0.0.1/22", "10.0.0.1/2222", "10.0.0.11/22")) {
      state.write("ssh/hosts/" + host + ".json", new byte[0]);
    }
    Map<String, String> environment =
        Map.of("SLIPWAY_HOME", home.toString(), "HOME", home.toString());

    assertThat(Run.of(environment, "forget-host", "10.0.0.1").out()).contains("forgotten");
    assertThat(state.list("ssh")).containsExactly("ssh/hosts/10.0.0.11/22.json");

    Run again = Run.of(environment, "forget-host", "10.0.0.1", "-o", "json");
    assertThat(again.exitCode()).isZero();
    assertThat(again.codes()).containsExactly("host-key-unknown");
  }
}
