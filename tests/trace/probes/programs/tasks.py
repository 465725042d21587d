import asyncio

import assay_probe


async def wait(future):
    got = await future
    if await asyncio.sleep(0, got):
        return got


async def main():
    future = asyncio.get_running_loop().create_future()
    assay_probe.name(future, "f")
    assay_probe.name_threads("w")
    tasks = [asyncio.create_task(wait(future), name="alice"), asyncio.create_task(wait(future))]
    await asyncio.sleep(0)
    assay_probe.name_thread("driver")
    assay_probe.log("Set", {"by": assay_probe.thread(), "for": tasks}, {"seed": assay_probe.seed()})
    future.set_result(4)
    print(await asyncio.gather(*tasks))


asyncio.run(main())
