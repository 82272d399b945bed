// Boils water.

#import "Kettle.h"
#import <Foundation/Foundation.h>
@import CoreData;

NS_ASSUME_NONNULL_BEGIN
@class Socket, Plug;
@protocol Heater;

/// How hot the water is.
typedef NS_ENUM(NSInteger, Warmth) {
    WarmthCold = 0,
    WarmthHot,
};

static NSString *const kBrand = @"Acme";

@protocol KettleDelegate <NSObject>
@optional
- (void)kettleDidBoil:(Kettle *)kettle;
@end

API_AVAILABLE(ios(13.0))
@interface Kettle<Water> : NSObject <NSCopying> {
    @private int _level;
}
@property (nonatomic, copy, nullable) NSString *brand;
@property (copy) void (^onBoil)(BOOL done);
@property NSArray<NSString *> *modes;
+ (instancetype)new NS_UNAVAILABLE;
@end

@interface NSString (Tea)
- (BOOL)isTea;
@end

static int clamp(int degrees) { return MIN(degrees, 100); }

@implementation Kettle
@synthesize brand = _brand;

#pragma mark - Boiling

/// Heats the water.
- (void)boilTo:(NSInteger)degrees
    completion:(void (^)(BOOL))done {
    [self heat:clamp(degrees) options:@{@"fast": @YES}];
}

- (void)heat:(int)degrees options:(NSDictionary *)options;
{
    NSLog(@"%@", kBrand);
}

- (void)dealloc {}
@end
NS_ASSUME_NONNULL_END
