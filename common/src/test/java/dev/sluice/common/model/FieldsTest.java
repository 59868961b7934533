package dev.sluice.common.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldsTest {
  private static Fields field(String json) {
    return Fields.parse(("{\"x\": " + json + "}").getBytes(UTF_8), List.of("x"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "T20:00:00+08:00",
        "T20:00:00+0800",
        " 20:00:00+08",
        "T12:00:00.000Z",
        "t12:00z",
        "T06:30:00-0530"
      })
  void anOffsetIsReadInEachUsualForm(String time) {
    assertThat(field("\"2027-03-01" + time + "\"").time("x"))
        .isEqualTo(Instant.parse("2027-03-01T12:00:00Z").toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2027-03-01T20:00:00",
        "2027-02-30T20:00:00Z",
        "2027-03-01",
        "2027-03-01T20:00:00+8:00"
      })
  void aTimeThatIsAmbiguousOrImpossibleIsRefused(String time) {
    assertThatThrownBy(() -> field("\"" + time + "\"").time("x"))
        .hasMessageContaining("x must be a time with an offset");
  }

  @Test
  void aNumberInTheWrongFormIsToldWhatToDrop() {
    assertThatThrownBy(() -> field("\"5\"").integer("x", 1, 9))
        .hasMessageEndingWith("without quotes.");
    assertThatThrownBy(() -> field("5.0").integer("x", 1, 9))
        .hasMessageEndingWith("without a point.");
  }
}
