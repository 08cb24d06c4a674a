package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class CaptureTest {
  private static final String MARK = "7c9e6679-7425-40de-944b-e07fc1f90ae7";

  private static void write(Capture capture, String text, int step) {
    byte[] bytes = text.getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at += step) {
      capture.write(bytes, at, Math.min(step, bytes.length - at));
    }
  }

  @Property(seed = "1", tries = 200)
  void findsMarksHoweverTheBytesAreSplit(
      @ForAll @StringLength(max = 60) String text, @ForAll @IntRange(min = 1, max = 300) int step) {
    Capture capture = new Capture(MARK, () -> {});

    write(capture, text + MARK + ":0;" + MARK + ":255;" + text, step);

    assertThat(List.of(capture.take(), capture.take()))
        .containsExactly(new Capture.Piece(text, "0"), new Capture.Piece("", "255"));
    assertThat(capture.rest()).isEqualTo(text);
  }

  @Property(seed = "1", tries = 200)
  void countsWhatItLeavesOut(
      @ForAll @IntRange(min = 1, max = 2000) int excess,
      @ForAll @IntRange(min = 1, max = 300) int step) {
    Capture capture = new Capture(MARK, 5, () -> {});

    write(capture, "first" + "x".repeat(excess) + "final" + MARK + ":0;", step);

    assertThat(capture.take().text()).isEqualTo("first\n[" + excess + " bytes left out]\nfinal");
  }
}
