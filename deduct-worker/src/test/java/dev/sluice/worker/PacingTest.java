package dev.sluice.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacingTest {
  private static final long START = -5_000;

  private final Pacing pacing = new Pacing(START);

  private static long after(long millis) {
    return START + TimeUnit.MILLISECONDS.toNanos(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "light traffic,        199,   1, false, ''",
    "a stream,             200,   5, false, 80 3",
    "a waiting client,    5000,   5, true,  ''",
    "many lanes,          5000, 200, false, 80 80 40",
    "the longest spacing, 5000, 900, false, 80 80 80 80 80"
  })
  void onlyAStreamThatNobodyWaitsForIsPacedAndInShortSteps(
      String name, int commands, int lanes, boolean urgent, String expected) {
    pacing.started(START, commands, lanes, urgent);

    List<String> pauses = new ArrayList<>();
    for (long waited = 0, pause;
        (pause = pacing.pause(after(waited)).toMillis()) > 0;
        waited += pause) {
      pauses.add(Long.toString(pause));
    }

    assertThat(String.join(" ", pauses)).as(name).isEqualTo(expected);
  }

  @Test
  void smallBatchesMakeAStreamOnlyIfTheyComeCloseTogether() {
    pacing.started(after(0), 150, 1, false);
    pacing.started(after(100), 150, 1, false);
    assertThat(pacing.pause(after(100))).isZero();

    pacing.started(after(110), 150, 1, false);
    assertThat(pacing.pause(after(110))).isEqualTo(Pacing.STEP);
  }
}
