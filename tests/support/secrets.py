"""Made-up secrets, put together here so that no file holds one."""


def noise(length):
    return ("q7Zr4Kx9Tb2Wm8Vd" * length)[:length]


GITHUB_TOKEN = "gh" + "p_" + noise(36)
AWS_KEY = "AK" + "IA" + noise(16).upper()


def private_key(newline="\n", kind="RSA PRIVATE KEY"):
    dashes = "-" * 5
    return newline.join(
        [f"{dashes}BEGIN {kind}{dashes}", noise(64), noise(64), "Qk==", f"{dashes}END {kind}{dashes}"]
    )
