// Logs a projectile for `ballref check --axes unity`. This file has not been run in Unity.
// Put it on the projectile, and set the Rigidbody's velocity in the frame that spawns it.
using System;
using System.IO;
using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
public sealed class BallrefLogger : MonoBehaviour
{
    private Rigidbody body;
    private StreamWriter log;
    private int tick;

    private void Awake()
    {
        body = GetComponent<Rigidbody>();
        log = new StreamWriter(Path.Combine(Application.persistentDataPath, "shot.csv"));
        log.WriteLine("t,x,y,z,vx,vy,vz");
    }

    // FixedUpdate comes before each physics step, so the first row is the muzzle.
    private void FixedUpdate()
    {
        Vector3 r = body.position;
#if UNITY_6000_0_OR_NEWER
        Vector3 v = body.linearVelocity;
#else
        Vector3 v = body.velocity;
#endif
        double t = tick++ * (double)Time.fixedDeltaTime;
        log.WriteLine(FormattableString.Invariant(
            $"{t:G9},{r.x:G9},{r.y:G9},{r.z:G9},{v.x:G9},{v.y:G9},{v.z:G9}"));
    }

    // The log must hold free flight alone.
    private void OnCollisionEnter(Collision collision) => enabled = false;

    private void OnDestroy() => log.Dispose();
}
