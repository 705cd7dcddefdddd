export const PRODUCT = "WUPHF";
