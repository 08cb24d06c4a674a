package dev.slipway.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FoldersTest {
  @Test
  void followsThePlatformUnlessToldOtherwise() {
    Map<String, String> unset = Map.of("HOME", "/u", "SLIPWAY_HOME", "", "XDG_CACHE_HOME", "here");
    Map<String, String> set = Map.of("HOME", "/u", "SLIPWAY_HOME", "~/s", "XDG_CACHE_HOME", "/c");

    assertThat(Folders.of(unset, "Linux"))
        .isEqualTo(new Folders(Path.of("/u/.slipway"), Path.of("/u/.cache/slipway")));
    assertThat(Folders.of(unset, "Mac OS X").cache()).hasToString("/u/Library/Caches/slipway");
    assertThat(Folders.of(set, "Mac OS X"))
        .isEqualTo(new Folders(Path.of("/u/s"), Path.of("/c/slipway")));
  }
}
