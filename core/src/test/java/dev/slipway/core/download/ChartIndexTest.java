package dev.slipway.core.download;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ChartIndexTest {
  private static final String REPOSITORY = "https://charts.invalid/stable";
  private static final String INDEX =
      """
      apiVersion: v1
      entries:
        web:
        - name: web
          urls: [web-2.0.0-rc.1.tgz]
          version: 2.0.0-rc.1
        - digest: %s
          name: web
          urls: [https://files.invalid/web-1.1.0.tgz]
          version: v1.1.0
        - name: web
          urls: [old/web-1.0.0.tgz]
          version: 1.0.0
        web-extras:
        - name: web-extras
          urls: [web-extras-9.0.0.tgz]
          version: 9.0.0
      generated: "2026-01-01T00:00:00Z"
      """
          .formatted("a".repeat(64));

  @Test
  void findsAVersionOrTheNewestFinishedOne() {
    assertThat(ChartIndex.find(INDEX, REPOSITORY, "web", "1.0.0").url())
        .isEqualTo(REPOSITORY + "/old/web-1.0.0.tgz");
    Artifact newest = ChartIndex.find(INDEX.replace("\n", "\r\n"), REPOSITORY, "web", "");
    assertThat(newest.url()).isEqualTo("https://files.invalid/web-1.1.0.tgz");
    assertThat(ChartIndex.digest(INDEX, newest.url())).contains("a".repeat(64));
  }

  @Test
  void saysWhatThereIsInstead() {
    assertThatThrownBy(() -> ChartIndex.find(INDEX, REPOSITORY, "web", "1.2.0"))
        .hasMessageContaining("2.0.0-rc.1, 1.1.0 and 1.0.0, but not in 1.2.0");
    assertThatThrownBy(() -> ChartIndex.find("<html>Log in</html>", REPOSITORY, "web", ""))
        .hasMessageContaining("lists no chart web");
  }
}
