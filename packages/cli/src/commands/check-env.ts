export async function checkEnv(_: unknown): Promise<void> {}
