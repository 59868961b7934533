package dev.sluice.common.runtime;

/** A missing or bad setting. The message names it and never repeats its value. */
public final class SettingError extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SettingError(String name, String complaint) {
    super(name + " " + complaint, null, false, false);
  }
}
